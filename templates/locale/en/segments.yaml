title: Segments, each by itself
introduction:
  one: The ratio is also judged in the one segment, against that segment's own reference.
  other: >-
    A pooled ratio can hide harm in one part, so each of {count:whole} segments is judged by itself,
    against its own reference. Tests allow for how many there are; tables/segments.csv has them all.
worst: "{group:brief} is furthest behind in “{segment:brief}”."
none_raised: No segment is raised, though some are too small to settle.
all_within: Every ratio shown is within the threshold.
how:
  stratum: Each group's ratio for each {column}, with its 95% interval.
  stage: Each group's ratio at each stage, among those who passed the one before.
  worst: "{how} The worst {shown:whole} of {judged:whole} are shown."
over_time: By {attribute}, each group's ratio to that period's reference, with its 95% interval.
raised: Segments with a raised ratio, worst first.
heads:
  segment: Segment
  group: Group
  status: Status
  rate: Its rate
  reference_rate: Their rate
  ratio: Ratio
against: "{group}, against {reference}"
of_rows: of {rows:whole}
more_raised:
  one: "{count:whole} more raised ratio in tables/segments.csv."
  other: "{count:whole} more raised ratios in tables/segments.csv."
more_columns:
  one: The segments of {count:whole} more column are not drawn; they are in tables/segments.csv.
  other: The segments of {count:whole} more columns are not drawn; they are in tables/segments.csv.
funnel:
  caption: >-
    By {attribute}, the share who pass the whole process, and each stage among those who passed the
    one before. ■ flagged, ▲ review.
  whole: Whole process
  lost: Falls behind most at
  rate: "{rate:percent} of {rows:whole}"
  ratio: ratio {ratio:decimal}
chart:
  row: "{level}: {group} against {reference}"
