blueprint:
  name: "Ornimetrics: deterrent"
  description: >-
    Runs a sprinkler, light or sounder when an intruder comes. It does not start, and stops at once, while a person
    or pet is in view or the camera cannot tell. Use only what does no harm. A test visit runs it too.
  domain: automation
  homeassistant: {min_version: 2026.10.0}
  input:
    station:
      name: Station
      selector:
        device: {filter: {integration: ornimetrics, model: Station}}
    deterrent:
      name: Deterrent
      description: It is also turned off when Home Assistant starts or reloads automations, which may cut a run short.
      selector:
        entity: {filter: {domain: [switch, light, siren, input_boolean]}}
    hold_off:
      name: Hold off for
      description: >-
        The camera's Person, Cat and Dog sensors, and any other, such as the garden door. All must be off.
      selector:
        entity: {multiple: true, filter: {domain: binary_sensor}}
    kinds:
      name: Animals
      description: Each must also be an intruder at the station, as all but rabbit and poultry are by default.
      default: [rodent]
      selector:
        select:
          multiple: true
          options:
            [rodent, squirrel, rabbit, hedgehog, marten, badger, skunk, raccoon, opossum, possum, fox, coyote,
             dog, cat, poultry, deer, bear]
    longest_run:
      name: Longest run
      default: 10
      selector:
        number: {min: 1, max: 300, unit_of_measurement: s}
    cool_down:
      name: Cool-down
      default: {minutes: 5}
      selector: {duration: {}}

# Whatever comes during a run or its cool-down is dropped.
mode: single
max_exceeded: silent

variables:
  hold_off: !input hold_off

triggers:
  - id: visit
    trigger: event.received
    target: {device_id: !input station}
    options: {event_type: !input kinds}
  - trigger: homeassistant
    event: start
  - trigger: event
    event_type: automation_reloaded
  # It may have been out of reach when it should have been turned off.
  - trigger: state
    entity_id: !input deterrent
    from: unavailable
    to: "on"

actions:
  - if: "{{ trigger.id == 'visit' }}"
    then:
      - if: "{{ trigger.to_state.attributes.sample or hold_off | reject('is_state', 'off') | list | count > 0 }}"
        then:
          - stop: A person or pet may be near, or the visit is a sample.
      - action: homeassistant.turn_on
        target: {entity_id: !input deterrent}
        continue_on_error: true # it may be on all the same, and must be turned off
      - wait_template: "{{ hold_off | reject('is_state', 'off') | list | count > 0 }}"
        timeout: {seconds: !input longest_run}
  - action: homeassistant.turn_off
    target: {entity_id: !input deterrent}
  - condition: "{{ trigger.id == 'visit' }}"
  - delay: !input cool_down
