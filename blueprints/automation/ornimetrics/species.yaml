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
      description: >-
        Any name that the station knows, such as Blue Tit, Blaumeise or Cyanistes caeruleus. One that it does not know
        shows under Settings > Repairs as soon as you save.
      default: []
      selector:
        text: {multiple: true}
    heard:
      name: Also when only heard
      default: true
      selector: {boolean: {}}
    cool_down:
      name: Cool-down
      description: The same chosen species or named bird is not announced again for this long.
      default: {minutes: 30}
      selector: {duration: {}}
    clip:
      name: Add the clip
      description: It takes the picture's place, without a sound, when the visit is over.
      default: true
      selector: {boolean: {}}

mode: queued
max: 50

variables:
  station: !input station
  entry: "{{ device_attr(station, 'config_entry_id') or '' }}"
  first_records: !input first_records
  first_this_year: !input first_this_year
  back: !input back
  named_birds: !input named_birds
  chosen: !input chosen
  heard: !input heard
  wanted: >-
    {{ ['first_species'] * first_records + ['first_this_year'] * first_this_year + ['back'] * back
       + ['returned'] * named_birds }}

triggers:
  - id: bird
    trigger: event.received
    target: {device_id: !input station}
    options: {event_type: [identified, revised, seen, heard, first_this_year, back, returned]}
  # These two only have the names checked.
  - trigger: event
    event_type: automation_reloaded
  - trigger: event
    event_type: ornimetrics_connected
    event_data: {device_id: !input station}

conditions:
  # Without the integration, the station's device is MQTT's or is gone.
  - "{{ config_entry_attr(entry, 'domain') == 'ornimetrics' }}"
  # A station that is away cannot check names, and will when it is back.
  - >-
    {{ trigger.id == 'bird'
       or device_entities(station) | select('match', 'sensor') | select('has_value') | list | count > 0 }}

actions:
  - if: "{{ trigger.id != 'bird' }}"
    then:
      - &find_species
        action: ornimetrics.find_species
        data:
          config_entry_id: "{{ entry }}"
          names: !input chosen
          automation: "{{ this.entity_id }}"
        response_variable: found
      - stop: The names have been checked.
  - variables:
      visit: "{{ trigger.to_state.attributes }}"
      occasion: "{{ 'first_species' if visit.event == 'first_species' else visit.event_type }}"
  - condition: "{{ visit.species is not none and not visit.sample and (heard or visit.sense == 'sight') }}"
  # A visit is announced once for each species: not again if its name comes back, nor just before its milestone.
  - condition: "{{ visit.event_type != 'revised' or visit.newly_named }}"
  - condition: "{{ not wanted | select('in', visit.get('milestones', [])) | list }}"
  - condition: "{{ not (occasion == 'first_this_year' and back and visit.back_after_days) }}"
  - variables:
      may_be_chosen: "{{ occasion in ['identified', 'revised', 'heard'] and chosen | count > 0 }}"
  - if: "{{ may_be_chosen }}"
    then:
      - *find_species
  - condition: "{{ occasion in wanted or (may_be_chosen and visit.species in found.species) }}"
  - action: ornimetrics.notify
    data:
      config_entry_id: "{{ entry }}"
      phone: !input phone
      event: "{{ visit }}"
      cool_down: !input cool_down
      clip: !input clip
