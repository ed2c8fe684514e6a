sentence: "{headline}."
labels: {why: "Why:", another_way: "Another way:", next: "Next:"}
links: {evidence: Evidence, cause: Cause, alternatives: Alternatives}
accepted: This {check} finding is accepted until {until}.
accepted_alone:
  one: This {check} finding is accepted until {until}; {count:whole} related finding is not.
  other: This {check} finding is accepted until {until}; {count:whole} related findings are not.
like_for_like:
  reverses: >-
    Compared within each {strata:listed}, the ratio for {group:brief} is {ratio:decimal}
    ({interval}), so the estimate reverses.
  default: >-
    Compared within each {strata:listed}, the ratio for {group:brief} is {ratio:decimal}
    ({interval}).
likewise: Likewise {others}.
unsure: "{group:brief} ({ratio:decimal}) is under the threshold too, but inconclusive."
unsure_and_more: >-
  {group:brief} ({ratio:decimal}) and {count:whole} more are under the threshold too, but
  inconclusive.
among_the_favourable: >-
  Among people whose outcome was favourable, {group:brief} is selected {gap:plain_points} points
  less often.
intersections:
  one: "{count:whole} intersection"
  other: "{count:whole} intersections"
also_raised: "Also raised: {checks:listed}."
more:
  one: "{count:whole} more matter is among {link}."
  other: "{count:whole} more matters are among {link}."
more_link: the raised findings
