blueprint:
  name: "Ornimetrics: infrared lamp at night"
  description: Keeps a lamp on while the sun is down, so that the camera can see rodents.
  domain: automation
  homeassistant: {min_version: 2026.10.0}
  input:
    lamp:
      name: Lamp
      selector:
        entity: {filter: {domain: [light, switch, input_boolean]}}
    elevation:
      name: Height of the sun
      description: The lamp is on while the sun is lower than this. Raise it for a shady feeder.
      default: 0
      selector:
        number: {min: -12, max: 15, unit_of_measurement: °}
    power:
      name: The station's power select
      description: If you give it, the lamp stays off while the station is paused.
      default: []
      selector:
        entity: {multiple: true, filter: {integration: ornimetrics, domain: select}}

mode: restart

variables:
  power: !input power

trigger_variables:
  elevation: !input elevation

triggers:
  - trigger: template
    value_template: "{{ state_attr('sun.sun', 'elevation') | float(90) < elevation }}"
  - trigger: template
    value_template: "{{ state_attr('sun.sun', 'elevation') | float(-90) >= elevation }}"
  - trigger: state
    entity_id: !input power
  - trigger: state
    entity_id: !input lamp
    from: unavailable
  - trigger: homeassistant
    event: start
  - trigger: event
    event_type: automation_reloaded

actions:
  - variables:
      dark: "{{ state_attr('sun.sun', 'elevation') | float < elevation }}"
      paused: "{{ power | count > 0 and power | reject('is_state', 'paused') | list | count == 0 }}"
  - action: "homeassistant.turn_{{ 'on' if dark and not paused else 'off' }}"
    target: {entity_id: !input lamp}
