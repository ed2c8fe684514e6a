# What was merged, skipped or assumed on the way in, by each note's `kind`.
unseen_levels:
  one: >-
    {column} has a level that the model was not trained on, held by {share:percent} of people.
  other: >-
    {column} has {count:whole} levels that the model was not trained on, held by {share:percent} of
    people.
title_rows_skipped:
  one: "{count:whole} row above the header was skipped."
  other: "{count:whole} rows above the header were skipped."
blank_rows_skipped:
  one: "{count:whole} blank row was skipped."
  other: "{count:whole} blank rows were skipped."
sheet_read: The data came from the sheet {sheet:quoted}; the workbook's other sheets were not used.
text_encoding: >-
  The file is not Unicode and was read as {encoding}; if letters look wrong, set data.encoding.

decimal_comma: In {column}, the comma was read as the decimal mark.
unit_read: In {column}, cells were read as numbers, without their unit {unit:quoted}.
dates_dmy: In {column}, dates were read with the day before the month.
dates_mdy: In {column}, dates were read with the month before the day.
short_years: In {column}, years of two digits were read as {first} or later.

missing_markers:
  one: In {column}, {count:whole} cell with a mark such as ? or n/a counted as missing.
  other: In {column}, {count:whole} cells with a mark such as ? or n/a counted as missing.
declared_missing:
  one: In {column}, {count:whole} cell with a value listed under data.missing counted as missing.
  other: In {column}, {count:whole} cells with a value listed under data.missing counted as missing.
words_missing:
  one: In {column}, {count:whole} cell that holds a word is shown as missing.
  other: In {column}, {count:whole} cells that hold a word are shown as missing.

spellings_merged:
  one: >-
    In {column}, {count:whole} cell counted under another spelling of the same label:
    {merges:listed}.
  other: >-
    In {column}, {count:whole} cells counted under another spelling of the same label:
    {merges:listed}.
spellings_merged_merges: "{level:quoted} (for {spellings:listed})"
spellings_merged_unlisted:
  one: In {column}, {count:whole} cell counted under another spelling of the same label.
  other: In {column}, {count:whole} cells counted under another spelling of the same label.
synonyms_merged: "In {column}, labels that mean the same counted as one: {merges:listed}."
synonyms_merged_merges: "{level:quoted} (for {spellings:listed})"
non_answers: >-
  In {column}, these are not answers, so those people's group counted as unknown: {labels:listed}.
values_withheld:
  one: In {column}, a value that could identify someone is withheld.
  other: In {column}, {count:whole} values that could identify someone are withheld.

spellings_matched:
  one: >-
    In {column}, {count:whole} cell was given to the model as it was spelled in training:
    {merges:listed}.
  other: >-
    In {column}, {count:whole} cells were given to the model as they were spelled in training:
    {merges:listed}.
spellings_matched_merges: "{level:quoted} (for {spellings:listed})"
spellings_matched_unlisted:
  one: In {column}, {count:whole} cell was given to the model as it was spelled in training.
  other: In {column}, {count:whole} cells were given to the model as they were spelled in training.
reading_by_model: >-
  The model was given {column} as {setting}, since it fails on the column as pandas reads it.
reading_by_score: The model was given {column} as {setting}, which the recorded scores bear out.
reading_by_decision: >-
  The model was given {column} as {setting}, which the recorded decisions bear out.
