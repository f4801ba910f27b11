; Where two patterns match one node, the later one wins.

(identifier) @variable
((identifier) @constant (#match? @constant "^[A-Z]"))
(pronoun) @variable.builtin
((identifier) @variable.builtin (#eq? @variable.builtin "sheet"))

(type_name) @type
((type_name) @type.builtin (#any-of? @type.builtin "Int" "Number" "Bool" "Text" "Dice" "character"))
(book_name (identifier) @namespace)

(value name: (identifier) @variable.other.member)
(input name: (identifier) @variable.other.member)
(option name: (identifier) @variable.other.member)
(choice name: (identifier) @variable.other.member)
(table name: (identifier) @variable.other.member)
(grid name: (identifier) @variable.other.member)
(header [(identifier) (title)] @variable.other.member)
(column name: (identifier) @variable.other.member)
(column_reading name: (identifier) @variable.other.member)
(word name: (identifier) @constant)
(field_access field: (identifier) @variable.other.member)
(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)

(function name: (identifier) @function)
(action name: (identifier) @function)
(button action: (identifier) @function)
(do call: (call callee: (field_access field: (identifier) @function)))
(call callee: (identifier) @function (#not-match? @function "^[A-Z]"))

(entry name: (identifier) @constant)
(listed_entry name: (identifier) @constant)
(entry_name) @constant

(number) @constant.numeric
(dice) @string.special
(boolean) @constant.builtin.boolean
[(none) (blank)] @constant.builtin
(text) @string
(escape) @constant.character.escape
(comment) @comment.line
(doc_comment) @comment.line.documentation

[
  "levels" "kind" "entries" "table" "grid" "from" "rule" "input" "option" "choice" "each" "level" "pick" "now" "let"
  "raise" "to" "cap" "at" "grant" "as" "require" "warn" "section" "apart" "show" "character"
  "test" "expect" "legal" "illegal" "amend" "replace" "remove" "effect" "say" "do" "throws" "said" "refused" "warned"
] @keyword
(shown ["signed" "percent" "decimal" "of" "rolls"] @keyword)
(file_setting ["columns" "decimal" "page"] @keyword)
["book" "use"] @keyword.control.import
["fn" "action"] @keyword.function
["if" "then" "else" "when"] @keyword.control.conditional
["for" "by"] @keyword.control.repeat
["and" "or" "not" "in" "is"] @keyword.operator

["=" ":=" "+=" "-=" "*=" "+" "-" "*" "/" "//" "^" ".." "??" "?" "==" "!=" "<" "<=" ">" ">="] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "::" "." "?." "|" (ruler)] @punctuation.delimiter
(interpolation ["{" "}"] @punctuation.special)
