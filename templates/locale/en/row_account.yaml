# Who was read and not audited.
account: Of {read:whole} people read, {audited:whole} were audited.
excluded:
  where:
    one: "Left out: {count:whole} person by the rule on “{column}”."
    other: "Left out: {count:whole} people by the rule on “{column}”."
  outside_period:
    one: "Left out: {count:whole} person outside the period."
    other: "Left out: {count:whole} people outside the period."
  no_date:
    one: "Left out: {count:whole} person with no date."
    other: "Left out: {count:whole} people with no date."
  no_decision:
    one: "Left out: {count:whole} person with no decision recorded."
    other: "Left out: {count:whole} people with no decision recorded."
  no_score:
    one: "Left out: {count:whole} person with no score recorded."
    other: "Left out: {count:whole} people with no score recorded."
  no_outcome:
    one: "Left out: {count:whole} person with no outcome recorded."
    other: "Left out: {count:whole} people with no outcome recorded."
  default:
    one: "Left out: {count:whole} person ({reason})."
    other: "Left out: {count:whole} people ({reason})."
unmatched:
  one: >-
    {count:whole} person has no row in {table}, which leaves {columns:listed} blank for them.
  other: >-
    {count:whole} people have no row in {table}, which leaves {columns:listed} blank for them.

# The rules of data.where, for the methods.
rule:
  in: Only rows where “{column}” is {labels:quoted} were kept.
  not: Rows where “{column}” is {labels:quoted} were left out.
  from: Rows where “{column}” is under {bound} were left out.
  over: Rows where “{column}” is {bound} or under were left out.
  to: Rows where “{column}” is over {bound} were left out.
  under: Rows where “{column}” is {bound} or over were left out.
  only_blanks: Only rows where “{column}” is blank were kept.
  blanks_kept: Rows where “{column}” is blank were kept too.
  no_blanks: Rows where “{column}” is blank were left out.
