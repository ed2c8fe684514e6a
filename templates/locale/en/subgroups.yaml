title: Subgroups
method:
  one: >-
    A group can pass as a whole while some of it is harmed. One group under one condition was set
    against its reference under the same condition, on half of the rows.
  other: >-
    A group can pass as a whole while some of it is harmed. On half of the rows, {count:whole}
    combinations of a group with one or two conditions were each set against the reference under the
    same conditions. The most promising were then tested on the other half.
none: None had a ratio under {limit:decimal} on both halves.
limits: >-
  The search leaves out people of whom a flagged finding already speaks, and it can miss a subgroup
  of a few hundred people or one that takes more conditions to describe.
caption: Rates and ratios are of the half that played no part in the search.
counts: "{selected:whole} of {rows:whole}"
heads:
  group: Group
  where: Where
  people: People
  rate: Rate
  reference_rate: Reference's rate
  ratio: Ratio
  status: Status
condition:
  is: "{column} is {label}"
  missing: "{column} is blank"
  under: "{column} is under {first}"
  from: "{column} is {first} or more"
  between: "{column} is from {first} to under {last}"
  date_under: "{column} is before {first}"
  date_from: "{column} is {first} or later"
  date_between: "{column} is from {first} to before {last}"
reasons:
  too_few_for_subgroups: Under 1,000 rows are too few to search one half and confirm on the other.
