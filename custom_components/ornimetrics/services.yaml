get_visits:
  fields:
    day:
      selector:
        date:
    since: &moment
      selector:
        datetime:
    until: *moment
    kind: &kind
      selector:
        select:
          translation_key: kind
          options:
            [bird, rodent, squirrel, rabbit, hedgehog, marten, badger, skunk, raccoon, opossum, possum, fox,
             coyote, dog, cat, poultry, deer, bear, person, animal]
    species: &species
      example: Eurasian Blue Tit
      selector:
        text:
    sense:
      selector:
        select:
          translation_key: sense
          options: [sight, sound]
    source: &text
      selector:
        text:
    individual:
      selector: &individual
        number: {min: 1, mode: box}
    limit:
      default: 50
      selector:
        number: {min: 1, max: 500, mode: box}
    before: *text
    config_entry_id: &station
      selector:
        config_entry:
          integration: ornimetrics

get_visitors:
  fields:
    config_entry_id: *station

correct_visit:
  fields:
    visit: &required_text
      required: true
      selector:
        text:
    species: *species
    kind: *kind
    not_an_animal:
      selector:
        boolean:
    config_entry_id: *station

undo_correction:
  fields:
    correction:
      required: true
      selector:
        number: {min: 1, mode: box}
    visit: *text
    config_entry_id: *station

find_species:
  fields:
    names:
      required: true
      example: Blue Tit
      selector:
        text: {multiple: true}
    automation:
      selector:
        entity: {domain: automation}
    config_entry_id: *station

notify:
  fields:
    phone: &required_phone
      required: true
      selector: &phone
        device: {filter: {integration: mobile_app}}
    event:
      required: true
      example: "{{ trigger.to_state.attributes }}"
      selector:
        object:
    cool_down: &duration
      selector:
        duration:
    snooze: *duration
    clip:
      default: true
      selector:
        boolean:
    advice:
      selector:
        text: {multiline: true}
    config_entry_id: *station

notify_summary:
  fields:
    phone: *required_phone
    config_entry_id: *station

end_snooze:
  fields:
    phone:
      selector: *phone
    kind: *kind
    config_entry_id: *station

dismiss_welfare_flag:
  fields:
    visit: *text
    config_entry_id: *station

reopen_welfare_flag:
  fields:
    visit: *required_text
    config_entry_id: *station

name_individual:
  fields:
    individual:
      required: true
      selector: *individual
    name: *required_text
    config_entry_id: *station

send_media:
  fields:
    entity_id:
      selector:
        entity:
          domain: [camera, image]
    file:
      example: /media/blink/latest.mp4
      selector:
        text:
    camera: *text
    time: *moment
    config_entry_id: *station

send_test_visit:
  fields:
    kind: *kind
    species: *species
    camera: *text
    seconds:
      default: 10
      selector:
        number: {min: 0, max: 300, unit_of_measurement: s}
    config_entry_id: *station
