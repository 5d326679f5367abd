# Hailo's model zoo 2.15, which goes with HailoRT 4.21. It publishes no checksums.
yolov8s-hailo8l: &yolov8s
  role: detector
  title: YOLOv8s, COCO, on a Hailo-8L or Hailo-8
  licence: AGPL-3.0
  offer: >-
    A Hailo was found. This detector runs on it, and leaves the processor less to do. Only one program can use the
    chip, so leave it alone if Frigate needs it.
  files:
    model:
      name: yolov8s_hailo8l.hef
      url: https://hailo-model-zoo.s3.eu-west-2.amazonaws.com/ModelZoo/Compiled/v2.15.0/hailo8l/yolov8s.hef
  contract: {input: {size: 640, divide: 255}, head: yolov8, labels: coco, finds_people: true}

yolov8s-hailo8:
  <<: *yolov8s
  title: YOLOv8s, COCO, faster on a Hailo-8 only
  offer: null
  files:
    model:
      name: yolov8s_hailo8.hef
      url: https://hailo-model-zoo.s3.eu-west-2.amazonaws.com/ModelZoo/Compiled/v2.15.0/hailo8/yolov8s.hef
