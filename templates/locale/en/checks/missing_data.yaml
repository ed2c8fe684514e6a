title: Missing data
name: missing data
raised_when: >-
  unknown groups or unrecorded decisions fall unevenly, and could take the impact ratio under its
  threshold
conclusion: Missing data could hide a gap by {attributes:listed} that is beyond the threshold.
headline: Missing data could hide a gap between {who} and {reference}
size:
  unknown_rows:
    segment: >-
      In {segment}, the {unknown_rows:whole} rows whose {attribute} is unknown have a rate of about
      {unknown_rate:percent0}, against {known_rate:percent0} for the rest.
    default: >-
      The {unknown_rows:whole} rows whose {attribute} is unknown have a rate of
      {unknown_rate:percent}, against {known_rate:percent} for the rest.
  unrecorded_unevenly:
    segment: >-
      In {segment}, no result is recorded for {unrecorded_share:percent} of {group}, against
      {reference_unrecorded_share:percent} of {reference}.
    default: >-
      No result is recorded for {unrecorded_share:percent} of {group}, against
      {reference_unrecorded_share:percent} of {reference}.
  default: Nothing is missing unevenly enough to change the ratio of {group} to {reference}.
small_print:
  segment: >-
    If all that is unevenly missing in {segment} counts against {group}, its ratio there to
    {reference} of {raw_ratio:decimal} becomes {value:decimal}; the threshold is
    {threshold:decimal}.
  default: >-
    If all that is unevenly missing counts against {group}, its ratio to {reference} of
    {raw_ratio:decimal} becomes {value:decimal}; the threshold is {threshold:decimal}.
next_step:
  unknown_rows: Find out why the group was not recorded for these people, and fill it in.
  default: Find out what became of those without a recorded result, and audit again.
reasons:
  uneven_missing_data: What is missing falls unevenly, and could take the ratio under its threshold.
  still_waiting: >-
    Some have passed one stage and have no result at the next. If they fare like the rest of their
    group, the ratio will not be past its threshold.
  already_past: As recorded, the ratio is under its threshold, so there is no pass to reverse.
