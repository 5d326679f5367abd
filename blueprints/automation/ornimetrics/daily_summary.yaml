blueprint:
  name: "Ornimetrics: daily summary"
  description: >-
    Tells a phone who was seen since midnight, with a picture of the most frequent bird, or that the station is away.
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
    at:
      name: Time
      default: "20:00:00"
      selector: {time: {}}

variables:
  station: !input station
  entry: "{{ device_attr(station, 'config_entry_id') or '' }}"

triggers:
  - trigger: time
    at: !input at

conditions:
  # Without the integration, the station's device is MQTT's or is gone.
  - "{{ config_entry_attr(entry, 'domain') == 'ornimetrics' }}"
  - "{{ config_entry_attr(entry, 'disabled_by') is none }}"

actions:
  - action: ornimetrics.notify_summary
    data:
      config_entry_id: "{{ entry }}"
      phone: !input phone
