# Who was read and not audited.
account: Of {read:whole} people read, {audited:whole} were audited.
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
