blueprint:
  name: "Ornimetrics: a bird may need help"
  description: >-
    Sends the picture of a bird that a person should look at, says what to do next, and offers "Looks fine".
    A flag that is still open after a restart or an outage is sent again, so that none is missed.
  domain: automation
  homeassistant: {min_version: 2026.10.0}
  input:
    station:
      name: Station
      selector:
        device: {filter: {integration: ornimetrics, model: Station}}
    sensor:
      name: Welfare sensor
      description: The station's sensor that is named "Welfare".
      selector:
        entity: {filter: {integration: ornimetrics, domain: binary_sensor}}
    phone:
      name: Phone
      selector:
        device: {filter: {integration: mobile_app}}
    advice:
      name: What to do next
      default: >-
        This is not a diagnosis. Watch from a distance. If it looks ill or hurt, keep pets away, call a wildlife
        rescue before you touch it, and take the feeder down and clean it.
      selector:
        text: {multiline: true}

mode: queued

variables:
  sensor: !input sensor
  advice: !input advice
  button: "{{ this.entity_id }}:looks_fine:"

triggers:
  - id: flag
    trigger: event.received
    target: {device_id: !input station}
    options: {event_type: [motionless, appearance]}
  - id: still_open
    trigger: state
    entity_id: !input sensor
    not_from: ["on", "off"]
    to: "on"
  - id: still_open
    trigger: homeassistant
    event: start
  - id: button
    trigger: event
    event_type: mobile_app_notification_action

conditions:
  - "{{ trigger.id != 'button' or trigger.event.data.get('action', '').startswith(button) }}"
  - "{{ trigger.id != 'still_open' or is_state(sensor, 'on') }}"

actions:
  - if: "{{ trigger.id == 'button' }}"
    then:
      - action: ornimetrics.dismiss_welfare_flag
        data:
          config_entry_id: "{{ config_entry_id(sensor) }}"
          visit: "{{ trigger.event.data.action.split(':') | last }}"
      - stop: The flag has been dismissed.
  - variables:
      flag: "{{ (trigger.to_state if trigger.id == 'flag' else states[sensor]).attributes }}"
  - domain: mobile_app
    type: notify
    device_id: !input phone
    title: "Have a look: {{ flag.label }}"
    message: "{{ flag.reason }} {{ advice }}"
    data:
      image: "{{ flag.picture or '' }}"
      tag: "ornimetrics-welfare-{{ flag.visit }}"
      alert_once: true
      actions:
        - {title: Looks fine, action: "{{ button }}{{ flag.visit }}"}
