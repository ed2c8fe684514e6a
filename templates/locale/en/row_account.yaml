# Who was read and not audited.
# The counts are of people, or of rows where data.id says that rows repeat them, so none is named.
account: Of {read:whole} read, {audited:whole} were audited.
excluded:
  where: "Left out: {count:whole} by the rule on “{column}”."
  outside_period: "Left out: {count:whole} outside the period."
  no_date: "Left out: {count:whole} with no date."
  no_decision: "Left out: {count:whole} with no decision recorded."
  no_score: "Left out: {count:whole} with no score recorded."
  no_outcome: "Left out: {count:whole} with no outcome recorded."
  default: "Left out: {count:whole} ({reason})."
unmatched:
  one: "{count:whole} has no row in {table}, which leaves {columns:listed} blank."
  other: "{count:whole} have no row in {table}, which leaves {columns:listed} blank for them."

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
