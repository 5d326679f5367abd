blueprint:
  name: "Ornimetrics: send a camera's pictures on motion"
  description: >-
    For a battery or cloud camera. When its motion sensor fires, the station gets its picture. The first one adds the
    camera to the station.
  domain: automation
  homeassistant: {min_version: 2026.10.0}
  input:
    camera:
      name: Camera or image
      selector:
        entity: {filter: {domain: [camera, image]}}
    motion:
      name: Motion sensors
      selector:
        entity: {multiple: true, filter: {domain: [binary_sensor, event]}}
    refresh:
      name: First
      description: Actions that make the camera take a new picture, if it does not by itself.
      default: []
      selector:
        action:
    wait:
      name: Wait
      description: How long a new picture takes to reach Home Assistant.
      default: 0
      selector:
        number: {min: 0, max: 300, unit_of_measurement: s}
    station:
      name: Station
      description: Needed only if you have more than one.
      default: ""
      selector:
        config_entry: {integration: ornimetrics}

mode: queued
max: 2
max_exceeded: silent

variables:
  camera: !input camera
  station: !input station

triggers:
  - trigger: state
    entity_id: !input motion
    not_from: unavailable
    not_to: ["off", unavailable, unknown]

conditions:
  # An event that has never fired is unknown. A sensor that is, or any entity that has just been added, is starting up.
  - "{{ trigger.from_state is not none and (trigger.to_state.state != 'on' or trigger.from_state.state == 'off') }}"

actions:
  - sequence: !input refresh
  - delay: {seconds: !input wait}
  - action: ornimetrics.send_media
    data: "{{ dict({'entity_id': camera}, **({'config_entry_id': station} if station else {})) }}"
