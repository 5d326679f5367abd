blueprint:
  name: "Ornimetrics: daily summary"
  description: Tells a phone who was seen since midnight, with a picture of the most frequent bird.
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

triggers:
  - trigger: time
    at: !input at

actions:
  - action: ornimetrics.get_visitors
    data:
      config_entry_id: "{{ device_entities(station) | first | config_entry_id }}"
    response_variable: today
  - variables:
      visitors: "{{ today.visitors | rejectattr('sample') | sort(attribute='visits', reverse=true) }}"
      birds: "{{ visitors | selectattr('kind', 'eq', 'bird') | list }}"
      others: "{{ visitors | rejectattr('kind', 'eq', 'bird') | list }}"
      named: "{{ birds | selectattr('species') | list }}"
      visits: "{{ birds | sum(attribute='visits') }}"
  - domain: mobile_app
    type: notify
    device_id: !input phone
    title: "Today at the feeder: {{ visits }} bird visit{{ '' if visits == 1 else 's' }}"
    message: >-
      {% for one in named[:5] + others -%}
        {{ one.label }} {{ one.visits }}{{ '.' if loop.last else ', ' }}
      {%- else -%}
        No visitor was named today.
      {%- endfor %}
      {{- ' And %d more species.' % (named | count - 5) if named | count > 5 else '' }}
    data:
      image: "{{ named | map(attribute='picture') | select | first | default('') }}"
