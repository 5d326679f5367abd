cameras:
- name: Feeder
  source: sample
