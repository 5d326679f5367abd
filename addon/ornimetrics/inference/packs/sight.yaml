efficientnetv2-s:
  role: backbone
  default: true
  title: EfficientNetV2-S, ImageNet-21k
  licence: Apache-2.0
  without: No visitor can be recognised.
  files:
    weights:
      name: tf_efficientnetv2_s.in21k.safetensors
      hub: timm/tf_efficientnetv2_s.in21k
      revision: 91e43067637cfaf6f3d55d927a7d6a96a481ff8c
      path: model.safetensors
      size: 193322802
      sha256: c72d0066f2aedcafbfb6474d47a290dec817041d64f5d878555bcf5a703b2b25

inat-birds:
  role: species
  default: true
  title: MobileNetV2, iNaturalist birds
  licence: Apache-2.0
  without: Far fewer birds are named.
  files:
    model:
      name: mobilenet_v2_1.0_224_inat_bird_quant.tflite
      url: https://raw.githubusercontent.com/google-coral/test_data/104342d2d3480b3e66203073dac24f4e2dbb4c41/mobilenet_v2_1.0_224_inat_bird_quant.tflite
      size: 3579500
      sha256: 350fcd8cf1df1560060d464595dfed8b174b05792788052896004848d9ad04f9
    labels:
      name: inat_bird_labels.txt
      url: https://raw.githubusercontent.com/google-coral/test_data/104342d2d3480b3e66203073dac24f4e2dbb4c41/inat_bird_labels.txt
      size: 37146
      sha256: a16108dfe3f8daff015b87a97ab6a17e717b9b1bccd719f6d8f747746d7b9277
  contract:
    input: {size: 224}
    # The declared output is rounded to 1/256, which loses every runner-up. This tensor holds the logits.
    logits_tensor: 170

megadetector-lite:
  role: animals
  default: true
  title: MegadetectorLite
  licence: MIT
  without: Animals are found later at night, and small or still ones are often missed.
  files:
    weights:
      name: yolox_tiny_640_20220528.pth
      url: https://raw.githubusercontent.com/drivendataorg/zamba/284a18945b96c2d225ed0d1995da38f2f6b0a7a5/zamba/object_detection/yolox/assets/yolox_tiny_640_20220528.pth
      size: 40571013
      sha256: 31f8690fc62f9d0756f1e8c09b0b02e5ade106173ed0a30743d47c004f88f4e0

siglip2:
  role: second_opinion
  default: true
  title: SigLIP 2
  licence: Apache-2.0
  without: &no_second_opinion >-
    At night more visitors stay "an animal" and raise no alert, and more are taken for another kind.
    Local birds that the other models lack must be taught.
  files:
    weights:
      name: siglip2-base-patch16-224.vision.bin
      hub: google/siglip2-base-patch16-224
      revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
      path: model.safetensors
      offset: 1129264008 # the picture half
      size: 371536896
      sha256: 18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5

"off":
  role: second_opinion
  title: No second opinion
  licence: Apache-2.0
  without: *no_second_opinion
  files: {}

yolox-nano:
  role: detector
  default: true
  title: YOLOX-nano, COCO
  licence: Apache-2.0
  without: Only tight crops are kept, because frames and clips cannot be checked for people.
  files:
    model:
      name: yolox_nano.onnx
      url: https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0/yolox_nano.onnx
      size: 3659407
      sha256: c789161ed43c8269fcd4e67c67eeeb4e80c622da2eb296a20bc6007bd18a0b7d
  contract:
    input: {size: 416, order: bgr}
    head: yolox
    labels: coco
    finds_people: true

backbone-welfare:
  role: welfare
  default: true
  title: The backbone's features, for welfare
  licence: Apache-2.0
  files: {}

backbone-reid:
  role: reid
  default: true
  title: The backbone's features, for telling individuals apart
  licence: Apache-2.0
  files: {}

sample-photo:
  role: sample
  default: true
  title: Photo of a chickadee
  licence: Apache-2.0
  without: The sample camera cannot run.
  files:
    photo:
      name: bird.bmp
      url: https://raw.githubusercontent.com/google-coral/test_data/104342d2d3480b3e66203073dac24f4e2dbb4c41/bird.bmp
      size: 526986
      sha256: 3fd22d6ed352b8e721d9982e38ed655f8429e168bb53ad205c6f3cdfa848e994
