[
  (body) (section_body) (character_body) (rows)
  (list) (arguments) (parameters) (parenthesized)
  (value) (function) (effect) (require)
] @indent

["}" "]" ")"] @outdent
