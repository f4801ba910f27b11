[
  (body) (section_body) (character_body) (rows)
  (list) (arguments) (parameters) (parenthesized)
  (value) (function) (effect) (require)
] @indent.begin

["}" "]" ")"] @indent.branch @indent.end
