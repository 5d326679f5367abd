# The Ornimetrics research project's models. The revision fixes their content.
edge-detector:
  role: detector
  title: Ornimetrics YOLO11n (bird, squirrel, person, dog), on a Hailo-8 only
  licence: AGPL-3.0
  files:
    model: &source
      hub: Ornimetrics/ornimetrics-edge
      revision: bd792c12d3bcf30f77be20d84a332e72193c67ba
      name: model_feeder4.hef
      path: models/model_feeder4.hef
    labels: {<<: *source, name: detector.names, path: models/detector.names}
  contract: {input: {size: 416, divide: 255}, head: yolo11, finds_people: true}

edge-nabirds: &nabirds
  role: species
  title: Ornimetrics NABirds, North American birds with sex and age
  licence: Non-commercial use only
  commercial: false
  files:
    model: {<<: *source, name: species_classifier_nabirds.onnx, path: models/species_classifier_nabirds.onnx}
    labels: &plumages {<<: *source, name: species_classifier_nabirds.json, path: models/species_classifier_nabirds.json}
  contract:
    input: &crop {size: 256, divide: 255, mean: [0.5191, 0.5306, 0.4877], std: [0.2316, 0.2304, 0.2588]}

edge-nabirds-hailo:
  <<: *nabirds
  title: Ornimetrics NABirds, on a Hailo-8
  files:
    model: {<<: *source, name: species_classifier_nabirds.hef, path: models/species_classifier_nabirds.hef}
    labels: *plumages

edge-inat:
  role: species
  title: Ornimetrics iNaturalist, 302 species
  licence: Trained on CC BY and CC BY-NC photos
  commercial: false
  files:
    labels: {name: species_classifier_inat.json} # not published
    model: {<<: *source, name: species_classifier_inat.onnx, path: models/species_classifier_inat.onnx}
  contract: {input: *crop}

edge-welfare:
  role: welfare
  title: Ornimetrics welfare embedder and scorer
  licence: Apache-2.0
  files:
    model: {<<: *source, name: embedder.onnx, path: models/embedder.onnx}
    scorer: {<<: *source, name: welfare_scorer.npz, path: models/welfare_scorer.npz}
  contract: {input: *crop, features: 1280}

edge-reid: &reid
  role: reid
  title: Ornimetrics re-identification embedder
  licence: Apache-2.0
  files:
    model: {<<: *source, name: reid_embedder.onnx, path: models/reid_embedder.onnx}
  contract: {input: *crop, features: 256}

edge-reid-hailo:
  <<: *reid
  title: Ornimetrics re-identification embedder, on a Hailo-8
  files:
    model: {<<: *source, name: reid_embedder.hef, path: models/reid_embedder.hef}
