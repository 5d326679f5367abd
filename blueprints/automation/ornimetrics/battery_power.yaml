blueprint:
  name: "Ornimetrics: power from a battery"
  description: >-
    Sets the station to saver, and then pauses it, as a battery runs down. It steps up again 5 points above each
    level, so that it does not flap. A paused station raises no alerts.
  domain: automation
  homeassistant: {min_version: 2026.10.0}
  input:
    battery:
      name: Battery
      selector:
        entity: {filter: {domain: sensor, device_class: battery}}
    power:
      name: The station's power select
      selector:
        entity: {filter: {integration: ornimetrics, domain: select}}
    saver_below:
      name: Saver below
      default: 40
      selector: &percent
        number: {min: 0, max: 95, unit_of_measurement: "%"}
    pause_below:
      name: Pause below
      default: 15
      selector: *percent

mode: queued

variables:
  battery: !input battery
  power: !input power
  saver_below: !input saver_below
  pause_below: !input pause_below

triggers:
  - trigger: state
    entity_id: !input battery
    to: null
  - trigger: state
    entity_id: !input power
    from: unavailable
  - trigger: homeassistant
    event: start

conditions:
  - "{{ is_number(states(battery)) and has_value(power) }}"

actions:
  - variables:
      wanted: >-
        {% set level, mode = states(battery) | float, states(power) %}
        {% if level < pause_below + (5 if mode == 'paused' else 0) %} paused
        {% elif level < saver_below + (0 if mode == 'normal' else 5) %} saver
        {% else %} normal
        {% endif %}
  - condition: "{{ not is_state(power, wanted) }}"
  - action: select.select_option
    target: {entity_id: !input power}
    data: {option: "{{ wanted }}"}
