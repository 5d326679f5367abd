blueprint:
  name: "Ornimetrics: rodent alert"
  description: >-
    Sends the visit's picture to a phone when a rat or mouse comes, with "Snooze" and "Not an animal" buttons.
    A test visit is always sent, and silences nothing.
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
    cool_down:
      name: Cool-down
      description: No other alert for the same kind of animal is sent for this long.
      default: {minutes: 10}
      selector: {duration: {}}
    snooze:
      name: Snooze
      description: How long the button silences that kind of animal, on this phone.
      default: {hours: 8}
      selector: {duration: {}}
    quiet_from:
      name: Quiet from
      description: No alert is sent between these two times. If they are the same, there are no quiet hours.
      default: "00:00:00"
      selector: {time: {}}
    quiet_until:
      name: Quiet until
      default: "00:00:00"
      selector: {time: {}}
    clip:
      name: Add the clip
      description: It takes the picture's place, without a sound, when the visit is over.
      default: true
      selector: {boolean: {}}

mode: parallel

variables:
  station: !input station
  entry: "{{ device_attr(station, 'config_entry_id') or '' }}"
  quiet_from: !input quiet_from
  quiet_until: !input quiet_until

triggers:
  - trigger: event.received
    target: {device_id: !input station}
    options: {event_type: !input kinds}

conditions:
  # Without the integration, the station's device is MQTT's or is gone.
  - "{{ config_entry_attr(entry, 'domain') == 'ornimetrics' }}"
  - >-
    {% set visit = trigger.to_state.attributes %}
    {% set begin, end = today_at(quiet_from), today_at(quiet_until) %}
    {% set quiet = begin <= now() < end if begin <= end else not end <= now() < begin %}
    {{ visit.test or not (visit.sample or quiet) }}

actions:
  - action: ornimetrics.notify
    data:
      config_entry_id: "{{ entry }}"
      phone: !input phone
      event: "{{ trigger.to_state.attributes }}"
      cool_down: !input cool_down
      snooze: !input snooze
      clip: !input clip
