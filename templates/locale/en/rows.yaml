# What the readers skipped or assumed.
notes:
  hidden_rows_read:
    one: "{count:whole} row that the sheet hides, by a filter or by hand, was read like the others."
    other: >-
      {count:whole} rows that the sheet hides, by a filter or by hand, were read like the others.
  footer_rows_skipped:
    one: The last row of the file was skipped, as data.footer says.
    other: The last {count:whole} rows of the file were skipped, as data.footer says.
  same_name_identical: The header has {column} {count:whole} times, with the same values.
  same_name_chosen: >-
    The header has {column} {count:whole} times; number {chosen:whole} from the left was used.
  value_labels_read: >-
    In {column}, the file's value labels were read in place of its codes; data.value_labels
    changes that.
  files_not_counted:
    one: >-
      {count:whole} file in a partition that was left out could not be opened, so its rows are not
      among those counted.
    other: >-
      {count:whole} files in partitions that were left out could not be opened, so their rows are
      not among those counted.
