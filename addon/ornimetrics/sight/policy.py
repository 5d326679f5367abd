"""What sight decides by that is chosen, not fitted. A length is an animal's longer side."""

# Probabilities, from the track scorer.
RECORD = 0.8  # that it is an animal, for a visit; that it is a bird, for a bird's
ALERT = 0.75  # that it is an animal and of one kind other than a bird, for the visit to have that kind
CONFIRM = 0.5  # that must be left of this without any one crop
UNMOVED_BIRD = 0.97  # for a bird that has not been seen to move: a feeder's port can look very like a head
STILL_THERE = 0.5  # that a crop needs to keep up a visit, if it is like the earlier ones
DOUBT = 0.15  # under this a crop shows nothing; over it, a track that gives no visit is a near miss
SAME_KIND = 0.1  # that two tracks are of one kind; under this they are never joined
OTHER_SPECIES = 0.8  # that each of two look-alikes needs, for them to be two birds

# Time-outs, in seconds.
LOST_SECONDS = 1.2  # that a track outlives its last sighting
BIRD_AWAY_SECONDS, MAMMAL_AWAY_SECONDS = 4.0, 8.0  # likewise for a visit; a mammal often slips behind something
UNSURE_SECONDS = 2.0  # that a newcomer waits for its kind, or to be told from a neighbour of the same kind
NAMING_SECONDS = 6.0  # that a bird is given to earn a strong name
FORGET_SECONDS = 8.0  # that motion waits for a crop, and that a box which held nothing gets no other
BREAK_SECONDS = 20.0  # between frames, which ends all visits
STATIC_SECONDS = 120.0  # after which what has never moved is remembered as no animal
STILL_MAMMAL_SECONDS = 300.0  # a bag that blew in must not keep an alarm on
STILL_BIRD_SECONDS = 21600.0  # a sick bird may sit for hours

# Distances, in lengths.
REJOIN_LENGTHS = 3.0  # from where an animal was last seen, within which a newcomer may be the same one
CROWDED_REJOIN_LENGTHS = 1.0  # the same while others are about, when a newcomer is likelier to be one more
LENGTHS_A_SECOND = 3.0  # that a track is followed at

# The inference budget.
SLOW_FRAME_SECONDS = 0.45  # frames further apart are too few to wait for another
CROP_SECONDS = 0.35  # between crops of a track that is undecided
CHECK_SECONDS, STILL_CHECK_SECONDS = 3.0, 30.0  # between checks of one that is decided, or has not stirred
CROPS_A_FRAME = 3
MAX_TRIES = 6  # crops, after which a track that is still no animal is given up
UNSURE_CROPS = 4  # before a visit starts as "an animal"
MAX_MISSES = 2  # crops in a row that show nothing
MAX_LOOKS, MIN_LOOK_PIXELS = 3, 48  # times that the second opinion is asked for a track's species; the least length
LOOK_SECONDS, BETTER_PICTURE = 1.0, 1.2  # between them, unless a crop ranks so many times as high
TOKENS, TOKENS_A_SECOND = 10.0, 0.3  # each crop of nothing costs one, so that a storm costs little
MIN_PRIORITY, MAX_PRIORITY = 3.0, 30.0  # of motion: what a full bucket asks for, and an empty one
WEAK_PRIORITY, GLANCE_PIXELS = 15.0, 40  # motion so weak, and so large there, is first judged without the main stream
DETECT_ONLY_SECONDS = 1.0  # between runs of the detector alone, on motion that has earned no crop
