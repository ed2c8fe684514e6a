title: Gaps with legitimate factors held equal
method: >-
  Each gap is given raw, and then with these controls held equal by regression: {controls}. The
  audit's owner chose them. A gap that remains may come from a factor that is not among
  them, and one that goes away is not thereby justified. The raw result stands either way.
so_many_controls: the {count:whole} controls
models_score: the model's score
heading:
  difference: Gaps in {price} by {attribute}
  outcome: Unfavourable outcomes by {attribute}
  default: Odds of being {refused} by {attribute}
caption:
  difference: >-
    Least squares on {rows:whole} rows, with 95% intervals from {errors}. Each figure is the group
    less its reference, in {unit}; {better} is better for the person. The threshold is {limit}.
  default: >-
    Logistic regression on {rows:whole} rows, with 95% intervals from {errors}. An odds ratio over 1
    is adverse, and the threshold is {limit:decimal}. Points are the group's share {refused}, less
    its reference's.
errors:
  clustered: errors clustered by person
  default: robust errors
better:
  higher: higher
  lower: lower
heads:
  group: Group
  status: Status
  rows: Rows
  raw_odds: Raw odds ratio
  odds: With controls
  raw_points: Raw points
  points: Points with controls
  raw_difference: Raw difference
  difference: With controls
against: against {reference}
reference: Reference
price_threshold: "{limit} for {price}"
amount:
  basis_points: "{figure} basis points"
  basis_points_name: basis points
  own_units: the column's own units
  currency: "{unit}{figure}"
  default: "{figure} {unit}"
  higher: "{amount} higher"
  lower: "{amount} lower"
note:
  because: "{groups}: {reason}"
  proxy: >-
    {control} is itself a proxy for {group}: alone, it tells {group} from {reference} with AUC
    {auc:decimal}, where 0.5 is chance. Holding it equal explains away whatever harm passes through
    it, so it needs a justification of its own.
  curved: >-
    Numbers enter as curves, which fit better than straight lines ({p:p_value}) and give another
    result.
  straight_would_give: Straight lines would give {figures}.
  straight:
    fit_better: >-
      Numbers enter as straight lines. Curves fit better ({p:p_value}), but change no status: they
      give {figures}.
    default: >-
      Numbers enter as straight lines. Curves were tried, and fit no better than chance explains
      ({p:p_value}).
  figure_for: "{figure} for {group}"
  lacking:
    one: "{count:whole} row lacks a control, and is in the raw figures only: {whose}."
    other: "{count:whole} rows lack a control, and are in the raw figures only: {whose}."
  whose: "{count:whole} of {group} ({share:percent})"
  unknown:
    one: "{count:whole} row whose {attribute} is unknown is in neither figure."
    other: "{count:whole} rows whose {attribute} is unknown are in neither figure."
  none_lacking: No row lacks a control.
  blanks: "Blank cells, by control: {blanks}."
  blank: "{count:whole} in {control}"
  redundant: "Constant, or given by the controls before it, and so not used: {controls}."
  itself: "Not used here, as it is the attribute itself: {controls}."
  inferred: >-
    Groups by {attribute} are probabilities, and their rows are expected numbers. The regression is
    on the probabilities, corrected so that the controls do not shrink a gap. It assumes that they
    are calibrated, and that within a group they say nothing more about a person's result or
    controls. How far the groups overlap cannot be checked.
chart:
  title: "The gap of {group}, in {unit}: {raw} raw, and {left} with the controls."
  how: >-
    {group} ({attribute}) less {reference}. Dots: the gap as each control is added to those above
    it. Bars: how much of the raw gap each accounts for, whatever their order.
  alt: The gap as controls are added, and each control's part of it.
  raw: No controls
  lacking: Without rows that lack one
  added: "+ {control}"
  others: {one: "+ {count:whole} other", other: "+ {count:whole} others"}
  gap: Gap, in {unit}
  part: Accounts for, in {unit}
  in_points: points
more_charts:
  one: "{count:whole} more group's steps are in report.json."
  other: "{count:whole} more groups' steps are in report.json."
