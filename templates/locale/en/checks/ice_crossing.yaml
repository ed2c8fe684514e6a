title: Opposing effects
name: opposing effects
raised_when: this share of people rise and as many fall
headline:
  no_protected: "{feature} moves some rows up and others down"
  default: "{feature} moves some people up and others down"
size:
  no_protected: >-
    As {feature} goes from {start} to {end}, the output rises for {rising:percent0} of rows and
    falls for {falling:percent0}, each by {movement:exact} of its standard deviation or more.
    The average hides that.
  default: >-
    As {feature} goes from {start} to {end}, the output rises for {rising:percent0} of people and
    falls for {falling:percent0}, each by {movement:exact} of its standard deviation or more.
    The average hides that.
next_step: Read the individual curves, not their mean.
