[
  (body) (section_body) (character_body) (action_body) (rows) (reading) (words)
  (list) (arguments) (parameters) (parenthesized)
  (value) (function) (effect) (require)
] @indent.begin

["}" "]" ")"] @indent.branch @indent.end
