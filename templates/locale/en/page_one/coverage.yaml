caption: >-
  Examined, with each check's worst status. Within: the whole 95% interval is inside the threshold.
attribute: Attribute
intersections: Intersections
does_not_apply: n/a
checks: "{checks}:"
checks_for: "{checks} for {subjects}:"
more: There is more under the limits
not_examined: Not examined.
other_attributes: No attribute other than {attributes} was tested.
no_strata: >-
  The config names no strata, so people were not compared like with like, within a product, a site
  or a job.
inconclusive:
  one: >-
    Counting every group and feature, {count:whole} result is inconclusive, which is not a pass.
  other: >-
    Counting every group and feature, {count:whole} results are inconclusive, which is not a pass.
