# What the second opinion is asked about a bird's health. The cue is the mean of `unwell` less the mean of `healthy`.
# Text must be lower case.
templates:
  - a photo of {}.
subjects:
  healthy:
    [a healthy bird, an alert bird standing upright, a bird perched on a branch, a bird eating at a feeder,
     a sleek bird with smooth feathers, a bird standing on the ground, a bird in flight, a bird swimming,
     a bird climbing a tree trunk, a blurry bird, a bird in the rain, a bird]
  unwell:
    [a sick bird, an injured bird, a diseased bird with swollen eyes, "a weak, lethargic bird with closed eyes",
     a bird with missing feathers and wounds]
