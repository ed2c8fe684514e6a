title: Missing data
name: missing data
raised_when: >-
  unknown groups or unrecorded decisions fall unevenly, and could take the impact ratio under its
  threshold
conclusion: Missing data could hide a gap by {attributes:listed} that is beyond the threshold.
headline: Missing data could hide a gap between {who} and {reference}
size:
  unknown_rows: >-
    The {unknown_rows:whole} rows whose group is unknown have a rate of {unknown_rate:percent},
    against {known_rate:percent} for the rest. If all that is uneven counts against {group}, its
    ratio of {raw_ratio:decimal} falls to {value:decimal}; the threshold is {threshold:decimal}.
  unrecorded_unevenly: >-
    No result is recorded for {unrecorded_share:percent} of {group} and
    {reference_unrecorded_share:percent} of {reference}. If all that is uneven counts against
    {group}, its ratio of {raw_ratio:decimal} falls to {value:decimal}; the threshold is
    {threshold:decimal}.
  default: What is missing falls evenly, and leaves the ratio at {value:decimal}.
next_step:
  unknown_rows: Find out why the group was not recorded for these people, and fill it in.
  default: Find out what became of those without a recorded result, and audit again.
reasons:
  uneven_missing_data: What is missing falls unevenly, and could take the ratio under its threshold.
  already_past: The ratio is under its threshold already, whatever is missing.
