; Where two patterns match one node, the later one wins.

(identifier) @variable
((identifier) @constant (#match? @constant "^[A-Z]"))
(pronoun) @variable.builtin
((identifier) @variable.builtin (#eq? @variable.builtin "sheet"))

(type_name) @type
((type_name) @type.builtin (#any-of? @type.builtin "Int" "Number" "Bool" "Text" "Dice" "character"))
(book_name (identifier) @module)

(value name: (identifier) @property)
(input name: (identifier) @property)
(option name: (identifier) @property)
(choice name: (identifier) @property)
(table name: (identifier) @property)
(grid name: (identifier) @property)
(header [(identifier) (title)] @property)
(column name: (identifier) @property)
(column_reading name: (identifier) @property)
(word name: (identifier) @constant)
(field_access field: (identifier) @variable.member)
(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)

(function name: (identifier) @function)
(action name: (identifier) @function)
(button action: (identifier) @function.call)
(do call: (call callee: (field_access field: (identifier) @function.call)))
(call callee: (identifier) @function.call (#not-match? @function.call "^[A-Z]"))

(entry name: (identifier) @constant)
(listed_entry name: (identifier) @constant)
(entry_name) @constant

(number) @number
(dice) @string.special
(boolean) @boolean
[(none) (blank)] @constant.builtin
(text) @string
(escape) @string.escape
(comment) @comment @spell
(doc_comment) @comment.documentation @spell

[
  "levels" "kind" "entries" "table" "grid" "from" "rule" "input" "option" "choice" "each" "level" "pick" "now" "let"
  "raise" "to" "cap" "at" "grant" "as" "require" "warn" "section" "apart" "show" "character"
  "test" "expect" "legal" "illegal" "amend" "replace" "remove" "effect" "say" "do" "throws" "said" "refused" "warned"
] @keyword
(shown ["signed" "percent" "decimal" "of" "rolls"] @keyword)
(file_setting ["columns" "decimal" "page"] @keyword)
["book" "use"] @keyword.import
["fn" "action"] @keyword.function
["if" "then" "else" "when"] @keyword.conditional
["for" "by"] @keyword.repeat
["and" "or" "not" "in" "is"] @keyword.operator

["=" ":=" "+=" "-=" "*=" "+" "-" "*" "/" "//" "^" ".." "??" "?" "==" "!=" "<" "<=" ">" ">="] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "::" "." "?." "|" (ruler)] @punctuation.delimiter
(interpolation ["{" "}"] @punctuation.special)
