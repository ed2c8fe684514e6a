caption: >-
  The worst status of each check. Within: the whole 95% interval is inside the threshold. n/a: does
  not apply.
attribute: Attribute
intersections: Intersections
does_not_apply: n/a
not_assessed: Not assessed.
checks: "{checks}:"
checks_for: "{checks} for {subjects}:"
more: There is more under the limits
all_assessed: Every check could be assessed.
