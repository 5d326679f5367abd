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
    phone:
      name: Phone
      selector:
        device: {filter: {integration: mobile_app}}
    advice:
      name: What to do next
      description: If this is empty, the usual advice is given, in Home Assistant's language.
      default: ""
      selector:
        text: {multiline: true}
    clip:
      name: Add the clip
      description: It takes the picture's place, without a sound, when the visit is over.
      default: true
      selector: {boolean: {}}

mode: queued

variables:
  station: !input station
  entry: "{{ device_attr(station, 'config_entry_id') or '' }}"

triggers:
  - id: flag
    trigger: event.received
    target: {device_id: !input station}
    options: {event_type: [motionless, appearance]}
  - id: still_open
    trigger: event
    event_type: ornimetrics_connected
    event_data: {device_id: !input station}

conditions:
  # Without the integration, the station's device is MQTT's or is gone.
  - "{{ config_entry_attr(entry, 'domain') == 'ornimetrics' }}"
  - "{{ trigger.id == 'flag' or trigger.event.data.flag is not none }}"

actions:
  - action: ornimetrics.notify
    data:
      config_entry_id: "{{ entry }}"
      phone: !input phone
      event: "{{ trigger.to_state.attributes if trigger.id == 'flag' else trigger.event.data.flag }}"
      advice: !input advice
      clip: !input clip
