blueprint:
  name: "Ornimetrics: new or chosen species"
  description: Sends the picture of a species that comes for the first time ever, or of one that you are waiting for.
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
    first_records:
      name: Species that are new
      default: true
      selector: {boolean: {}}
    chosen:
      name: Chosen species
      description: Common or scientific names, as the station shows them.
      default: []
      selector:
        text: {multiple: true}
    heard:
      name: Also when only heard
      default: true
      selector: {boolean: {}}
    cool_down:
      name: Cool-down
      description: After a notification, no chosen species is announced for this long. New species always are.
      default: {minutes: 30}
      selector: {duration: {}}

mode: queued
max: 50

variables:
  first_records: !input first_records
  chosen: !input chosen
  heard: !input heard
  cool_down: !input cool_down
  visit: "{{ trigger.to_state.attributes }}"
  first: "{{ visit.event == 'first_species' }}"

triggers:
  - trigger: event.received
    target: {device_id: !input station}
    options: {event_type: [identified, seen, heard]}

conditions:
  - "{{ visit.species is not none and not visit.sample and (heard or visit.sense == 'sight') }}"
  - >-
    {% set names = chosen | map('trim') | map('lower') | list %}
    {% set last = this.attributes.last_triggered %}
    {% set rested = visit.test or last is none or now() - last >= timedelta(**cool_down) %}
    {{ first_records if first else rested and (visit.species | lower in names or visit.common_name | lower in names) }}

actions:
  - domain: mobile_app
    type: notify
    device_id: !input phone
    title: "{{ 'New species: ' if first else '' }}{{ visit.label }}{{ ' (test)' if visit.test else '' }}"
    message: "{{ 'Seen' if visit.sense == 'sight' else 'Heard' }} by {{ visit.source_name }}."
    data:
      image: "{{ visit.picture or '' }}"
      tag: "ornimetrics-{{ visit.visit }}"
