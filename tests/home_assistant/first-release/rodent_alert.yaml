blueprint:
  name: "Ornimetrics: rodent alert"
  description: >-
    Sends the visit's picture to a phone when a rat or mouse comes, with "Snooze" and "Not an animal" buttons.
    A test visit is always sent, and starts no cool-down.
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
      description: Each must also be among the intruders in the station's settings, as all are by default.
      default: [rodent]
      selector:
        select: {multiple: true, options: [rodent, squirrel, cat, dog, raccoon, opossum, fox, deer, bear, hedgehog]}
    cool_down:
      name: Cool-down
      description: No other alert is sent for this long.
      default: {minutes: 10}
      selector: {duration: {}}
    snooze:
      name: Snooze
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

# A run lasts as long as the cool-down or the snooze, so no helper entity is needed.
mode: restart

variables:
  station: !input station
  quiet_from: !input quiet_from
  quiet_until: !input quiet_until
  button: "{{ this.entity_id }}:"

triggers:
  - id: visit
    trigger: event.received
    target: {device_id: !input station}
    options: {event_type: !input kinds}
  - id: button
    trigger: event
    event_type: mobile_app_notification_action

conditions:
  - >-
    {% if trigger.id == 'button' %}
      {{ trigger.event.data.get('action', '').startswith(button) }}
    {% else %}
      {% set visit = trigger.to_state.attributes %}
      {% set begin, end = today_at(quiet_from), today_at(quiet_until) %}
      {% set quiet = begin <= now() < end if begin <= end else not end <= now() < begin %}
      {{ visit.test or not (visit.sample or quiet or this.attributes.current) }}
    {% endif %}

actions:
  - if: "{{ trigger.id == 'button' }}"
    then:
      - if: "{{ trigger.event.data.action == button ~ 'snooze' }}"
        then:
          - delay: !input snooze
        else:
          - action: ornimetrics.correct_visit
            data:
              config_entry_id: "{{ device_entities(station) | first | config_entry_id }}"
              visit: "{{ [trigger.event.data.action.split(':') | last] }}"
              not_an_animal: true
      - stop: The button has been dealt with.
  - variables:
      visit: "{{ trigger.to_state.attributes }}"
  - domain: mobile_app
    type: notify
    device_id: !input phone
    title: "{{ visit.label }} at the feeder{{ ' (test)' if visit.test else '' }}"
    message: "Seen by {{ visit.source_name }} at {{ as_local(as_datetime(visit.started)).strftime('%H:%M') }}."
    data:
      image: "{{ visit.picture or '' }}"
      tag: "ornimetrics-{{ visit.visit }}"
      # Without these, a sleeping phone holds the alert back.
      ttl: 0
      priority: high
      push: {interruption-level: time-sensitive}
      actions:
        - {title: Snooze, action: "{{ button }}snooze"}
        - {title: Not an animal, action: "{{ button }}not_an_animal:{{ visit.visit }}"}
  - condition: "{{ not visit.test }}"
  - delay: !input cool_down
