# What was merged, skipped or assumed on the way in, by each note's `kind`.
# A sentence is a Jinja template that sees the note's `column`, `count` and `details`.
unseen_levels: "{{ column }} has {{ count | counted('level') }} that the model was not trained on, held by {{ details.share | percent }} of people."
title_rows_skipped: "{{ count }} {{ 'row' if count == 1 else 'rows' }} above the header {{ 'was' if count == 1 else 'were' }} skipped."
blank_rows_skipped: "{{ count }} blank {{ 'row was' if count == 1 else 'rows were' }} skipped."
sheet_read: "The data came from the sheet “{{ details.sheet }}”; the workbook's other sheets were not used."
text_encoding: "The file is not Unicode and was read as {{ details.encoding }}; if letters look wrong, set data.encoding."
decimal_comma: "In {{ column }}, the comma was read as the decimal mark."
missing_markers: "In {{ column }}, {{ count }} {{ 'cell' if count == 1 else 'cells' }} with a mark such as ? or n/a counted as missing."
declared_missing: "In {{ column }}, {{ count }} {{ 'cell' if count == 1 else 'cells' }} with a value listed under data.missing counted as missing."
spellings_merged: "In {{ column }}, {{ count }} {{ 'cell' if count == 1 else 'cells' }} counted under another spelling of the same label{% for merge in details.merges %}{{ ': ' if loop.first else ', ' }}“{{ merge.level }}”{% if merge.spellings %} (for “{{ merge.spellings | join('”, “') }}”){% endif %}{% endfor %}."
