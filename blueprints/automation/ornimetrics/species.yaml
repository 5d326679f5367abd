blueprint:
  name: "Ornimetrics: new or chosen species"
  description: Sends the picture of a species that is new, that has come back, or that you are waiting for.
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
    first_this_year:
      name: The first of each species in a year
      default: false
      selector: {boolean: {}}
    back:
      name: Species that are back after 30 days or more
      default: false
      selector: {boolean: {}}
    named_birds:
      name: Birds that you have named
      default: false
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
      description: After a notification, no chosen species or named bird is announced for this long. The others are.
      default: {minutes: 30}
      selector: {duration: {}}

mode: queued
max: 50

variables:
  first_records: !input first_records
  first_this_year: !input first_this_year
  back: !input back
  named_birds: !input named_birds
  chosen: !input chosen
  heard: !input heard
  cool_down: !input cool_down
  visit: "{{ trigger.to_state.attributes }}"
  wanted: >-
    {{ ['first_species'] * first_records + ['first_this_year'] * first_this_year + ['back'] * back }}
  occasion: "{{ 'first_species' if visit.event == 'first_species' else visit.event_type }}"

triggers:
  - trigger: event.received
    target: {device_id: !input station}
    options: {event_type: [identified, revised, seen, heard, first_this_year, back, returned]}

conditions:
  - "{{ visit.species is not none and not visit.sample and (heard or visit.sense == 'sight') }}"
  # A visit is announced once for each species: not again if its name comes back, nor just before its milestone.
  - "{{ visit.event_type != 'revised' or visit.newly_named }}"
  - "{{ not wanted | select('in', visit.get('milestones', [])) | list }}"
  - "{{ not (occasion == 'first_this_year' and back and visit.back_after_days) }}"
  - >-
    {% set names = chosen | map('trim') | map('lower') | list %}
    {% set last = this.attributes.last_triggered %}
    {% set rested = visit.test or last is none or now() - last >= timedelta(**cool_down) %}
    {% set is_chosen = visit.species | lower in names or visit.common_name | lower in names %}
    {% if occasion in ['first_species', 'first_this_year', 'back'] %}{{ occasion in wanted }}
    {% else %}{{ rested and (named_birds if occasion == 'returned' else is_chosen) }}{% endif %}

actions:
  - domain: mobile_app
    type: notify
    device_id: !input phone
    title: >-
      {% if occasion == 'first_species' %}New species:
      {% elif occasion == 'first_this_year' %}First this year:
      {% elif occasion == 'back' %}Back after {{ visit.back_after_days }} days:
      {% elif visit.get('individual_name') %}{{ visit.individual_name }} the
      {% endif %}{{ visit.label }}{{ ' (test)' if visit.test else '' }}
    message: "{{ 'Seen' if visit.sense == 'sight' else 'Heard' }} by {{ visit.source_name }}."
    data:
      image: "{{ visit.picture or '' }}"
      tag: "ornimetrics-{{ visit.visit }}"
