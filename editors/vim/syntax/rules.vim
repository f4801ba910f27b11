" Colours for the rules language. Where two items start at one place, the later one wins.

if exists('b:current_syntax')
  finish
endif
scriptencoding utf-8
let s:options = &cpoptions
set cpoptions&vim

let s:name = '[[:lower:][:upper:]_]\k*'
" A statement of a body starts here.
let s:start = '\%(^\s\+\|[{;]\s*\)\@40<='
" No `=`, `:`, `.` or effect operator follows, with or without a label before it.
let s:not_a_name = '\>\%(\s*\%("[^"]*"\s*\)\=\%([=:]\|?\=\.\.\@!\|[-+*]=\)\)\@!'
" An operand follows, so the word before it is no operand itself.
let s:infix = '\%(and\|or\|then\|else\|for\|in\|is\|when\|as\)\>'
let s:operand = '\%(\s\+\%(' . s:infix . '\)\@!\%(\k\|["“([{]\|[-−–]\S\)\)\@='
let s:reserved = '\%(' . s:infix . '\|\%(if\|not\|let\)\>\)'
" An operand ends before this word. A word that asks for an operand is none itself.
let s:after_operand = '\%(\%(\k\|[])"”%!]\)\s\+\)\@12<='
      \ . '\%(\<\%(' . s:reserved . '\|by\|of\|rolls\|show\|input\|choice\|kind\)\s\+\)\@18<!'
" A declaration starts here.
let s:top = '\%(^\%(\%(amend\|replace\|remove\)\s\+\)\=\)\@20<=\<'

syntax cluster rulesExpression contains=rulesEntry,rulesCall,rulesField,rulesNumber,rulesDice,rulesOperator,
      \rulesText,rulesWord,rulesConditional,rulesBoolean,rulesPronoun,rulesOrder,rulesFrom

syntax match rulesOperator "[-+*/^=<>−–×]\|[:!]=\|??\|\.\."
syntax match rulesEntry "\<[[:upper:]]\k*"
syntax match rulesCall "\<[[:lower:]_]\k*\ze("
execute 'syntax match rulesField /\.\@1<!\.' . s:name . '/ transparent contains=NONE'
syntax match rulesNumber "\<\d[0-9_]*\%(\.\d[0-9_]*\)\=%\="
syntax match rulesDice "\<\%(\d[0-9_]*\)\=d\%(\d[0-9_]*\|%\)\%(!\=[kd][hl]\d*\)\=\%(!=\@!\)\=\k\@!"

syntax keyword rulesWord and or not in as let for
syntax keyword rulesWord is nextgroup=rulesTypeName skipwhite
syntax keyword rulesConditional if then else when
syntax keyword rulesBoolean true false none
syntax keyword rulesPronoun this it previous

execute 'syntax match rulesAnnotation /:\@1<!:\s*\[*' . s:name . '[]?]*\%(\s*\%($\|[=;,)|{}#]\|\%(each\|now\|in\|from\)\>\)\)\@=/'
      \ 'contains=rulesTypeName'
execute 'syntax match rulesTypeName /' . s:name . '/ contained'

" Another character's book: `character(gamma)` and `Vivi from gamma`.
syntax match rulesTypeName "\%(:\s*\[*\)\@12<=character\ze(" nextgroup=rulesTypeBook
syntax match rulesTypeBook "(\ze\k" contained nextgroup=rulesBook
syntax match rulesFrom "\%(\k\s\+\)\@12<=\<from\ze\s\+\%(\%(when\|and\|or\|in\|is\|then\|else\|for\|if\|as\)\>\)\@!\k" nextgroup=rulesBook skipwhite

" A kind that a book declares, in front of an entry's name.
execute 'syntax match rulesKind /' . s:top . s:reserved . '\@!' . s:name . '\ze\s\+' . s:reserved . '\@!' . s:name . '/'
execute 'syntax match rulesKind /\<' . s:name . '\ze::/'

execute 'syntax match rulesKeyword /' . s:start . '\<\%(input\|option\|\%(amend\s\+\)\=choice\|table\|raise\|cap\|grant\|require\|warn\|expect\|now\|say\|do\)'
      \ . s:not_a_name . s:operand . '/'
execute 'syntax match rulesKeyword /' . s:start . '\<level\ze\s\+[0-9.][^{}]*{/'
execute 'syntax match rulesKeyword /' . s:top . '\%(levels\|input\|choice\|fn\|section\|character\|test\|rule\|table\|grid'
      \ . '\|amend\|replace\|remove\)' . s:not_a_name . '/'
execute 'syntax match rulesKeyword /' . s:top . '\%(kind\|entries\)' . s:not_a_name . '/ nextgroup=rulesTypeName skipwhite'
execute 'syntax match rulesKeyword /^\%(book\|use\)' . s:not_a_name . '/ nextgroup=rulesBook skipwhite'
" Without parentheses, `action Dodge` is an entry of a kind with that name.
execute 'syntax match rulesKeyword /\<\%(amend\s\+\)\=action\ze\s\+' . s:name . '\s*(/'
execute 'syntax match rulesKeyword /\%#=1\<\%(throws\>\)\@=\%()\s*\)\@12<=throws\>\|\<expect\s\+\%(said\|refused\|warned\)\ze\s*["“]/'
syntax match rulesBook "\k\+\%(\.\k\+\)*" contained
syntax match rulesKeyword "\%(^\%(amend\s\+\)\=section\s\+\k\+\s\+\%(\"[^\"]*\"\s*\)\=\)\@200<=\<apart\>"
syntax match rulesKeyword "\<each\s\+\%(level\|pick\)\>\|\<remove\s\+\%(require\|effect\)\>\|\<expect\s\+\%(il\)\=legal\>"
syntax match rulesKeyword "\<from\ze\s\+[\"“]\|\%(\<raise\s.*\s\)\@120<=to\>\|\%(\<cap\s.*\s\)\@120<=at\>"
execute 'syntax match rulesKeyword /\%#=1\<\%(now\>\)\@=\%(' . s:after_operand . '\|\%([^?]?\s\+\)\@12<=\)\<now\ze\s*\%($\|[=;{}#]\|in\>\)/'
execute 'syntax match rulesOrder /\%#=1\<\%(by\>\)\@=' . s:after_operand . '\<by\>' . s:operand . '/'
" In the block after `from "…"` these words start a line about the whole spreadsheet.
execute 'syntax match rulesKeyword /' . s:start . '\<\%(columns\|decimal\|page\)' . s:not_a_name . '\ze\s\+["“]/'

" After `show`, a colon leads to fields and not to a type.
execute 'syntax region rulesShow matchgroup=rulesKeyword start=/' . s:start . '\<show' . s:not_a_name . s:operand . '/'
      \ 'matchgroup=NONE end=/\%(,\s*\)\@10<!$\|\ze[;}]/ contains=@rulesExpression,rulesItemWord,rulesComment'
execute 'syntax match rulesItemWord /\%#=1\<' . s:after_operand . '\<\%(signed\|percent\|decimal\|of\|rolls\)\>/ contained'
syntax match rulesItemWord "\<do\ze\s\+\%(\%(signed\|percent\|decimal\|of\|rolls\|when\|and\|or\|in\|is\)\>\)\@!\k" contained

syntax match rulesBar "|"
syntax match rulesBar "|\%(\s*:\=--\+:\=\s*|\)\+"

" The first cell of each row of `entries` is a name as the book prints it.
execute 'syntax region rulesEntries start=/\%(^entries\s\+\k\+\s*\)\@80<={/ end=/^\s*}\|\%({\s*\)\@5<=}/'
      \ 'contains=@rulesExpression,rulesRowStart,rulesHeader,rulesBar,rulesComment,rulesDocComment'
syntax match rulesRowStart "^\s*|\%(\s*:\=--\)\@![^|]*" contained contains=rulesBar
syntax match rulesHeader "\%({\s*\n\)\@10<=\s*|.*|" contained contains=rulesBar,rulesAnnotation

syntax region rulesText start=+"+ end=+"\|$+ contains=rulesEscape,rulesInterpolation,@Spell
syntax region rulesText start=+[“”]+ end=+["“”]\|$+ contains=rulesEscape,rulesInterpolation,@Spell
syntax match rulesEscape +\\["\\{}n]+ contained
syntax region rulesInterpolation matchgroup=rulesEscape start="{" end="}\|$" contained contains=@rulesExpression

syntax match rulesComment "#.*" contains=@Spell
syntax match rulesDocComment "##.*" contains=@Spell

syntax sync match rulesSync grouphere NONE "^\h"

highlight default link rulesBar Delimiter
highlight default link rulesBook Include
highlight default link rulesBoolean Boolean
highlight default link rulesCall Function
highlight default link rulesComment Comment
highlight default link rulesConditional Conditional
highlight default link rulesDice Special
highlight default link rulesDocComment SpecialComment
highlight default link rulesEntry Identifier
highlight default link rulesEscape SpecialChar
highlight default link rulesItemWord Keyword
highlight default link rulesKeyword Keyword
highlight default link rulesFrom rulesKeyword
highlight default link rulesKind Type
highlight default link rulesNumber Number
highlight default link rulesOperator Operator
highlight default link rulesOrder Keyword
highlight default link rulesPronoun Constant
highlight default link rulesRowStart Identifier
highlight default link rulesText String
highlight default link rulesTypeName Type
highlight default link rulesWord Keyword

let b:current_syntax = 'rules'
let &cpoptions = s:options
unlet s:options
