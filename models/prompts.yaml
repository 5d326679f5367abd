# What the second opinion is asked. Each subject is the mean of the templates; a kind's score is its subjects' mean.
# Look-alikes are listed so that they have somewhere to go. Text must be lower case.
templates:
  - a photo of {}.
  - a trail camera photo of {} at night.
  - a blurry black and white infrared photo of {}.
  - security camera footage of {}.
subjects:
  bird:
    [a bird, a small songbird, a sparrow, a tit or chickadee, a pigeon, a crow, a blackbird, an owl, a heron, a duck,
     a pheasant, a wild turkey, a quail, a woodpecker, a hawk, a gull, a bird in flight, a bird seen from behind,
     the silhouette of a bird, a bird very close to the camera]
  rodent: [a rat, a brown rat, a mouse, a wood mouse, a vole, a small rodent with a long tail, a rat seen from above]
  squirrel: [a squirrel, a grey squirrel with a bushy tail, a red squirrel, a ground squirrel, a chipmunk]
  cat: [a cat, a tabby cat, a black cat, a cat seen from above]
  dog: [a dog, a small dog, a large pet dog]
  raccoon: [a raccoon, a raccoon with a ringed tail]
  opossum: [an opossum, a virginia opossum]
  fox: [a fox, a red fox, a gray fox]
  deer: [a deer, a roe deer, a white-tailed deer, a muntjac, the legs of a deer]
  bear: [a bear, a black bear, a brown bear]
  hedgehog: [a hedgehog, a european hedgehog]
  badger: [a badger, a european badger, an american badger]
  marten: [a pine marten, a stone marten, a stoat, a weasel, a mink, a polecat]
  skunk: [a skunk, a striped skunk]
  possum: [a brushtail possum, a ringtail possum]
  rabbit: [a rabbit, a hare, a cottontail rabbit]
  coyote: [a coyote]
  poultry: [a chicken, a hen, a rooster]
  person:
    [a person, a person walking, the legs of a person, a human hand, a human face, a person seen from above, a man,
     a woman, a child, people, a group of people, an old person, a person in a coat, a person running, a person sitting,
     a person gardening, a person playing sport, a person seen from behind, an arm, feet in shoes,
     a person holding something, a person in the distance, a portrait of a person,
     a hand in front of the camera, fingers, an outstretched hand, the silhouette of a hand, a hand filling a bird feeder]
  animal:
    [a wild boar, a wolf, a bobcat, an ocelot, a cougar, a coati, an otter, a beaver, a nutria, a groundhog,
     a porcupine, an armadillo, a cow, a sheep, a horse, a monkey, a kangaroo, a bat, a frog, a snake, a lizard]
  nothing:
    [an empty garden, grass, leaves on the ground, bare soil, gravel, a bush, tree branches, a tree trunk, a log,
     a rock, an empty forest floor, snow, rain, a moth, an insect, a spider web, a shadow, a bright light, clouds,
     darkness, a wall, a fence, an empty floor, an empty bird feeder, bird seed, a flower pot, garden furniture,
     a plastic bag, a car, a drop of water on the lens, a blurry texture, a timestamp]
