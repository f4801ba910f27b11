// The decisions of the grammar that need to look ahead: where a statement ends, whether a comma is its last
// token, and whether its first word is a name although it is spelled like a keyword. There is no state.

#include "tree_sitter/parser.h"

#include <string.h>

// In the order of `externals` in grammar.js.
enum TokenType { STATEMENT_END, NAME_FOLLOWS, LAST_COMMA };

// Longer than any word that continues a statement.
enum { WORD_CAPACITY = 8 };

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool is_blank(int32_t c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == 0x00A0 || (c >= 0x2000 && c <= 0x200B) ||
         c == 0x202F || c == 0x3000 || c == 0xFEFF;
}

static bool is_minus(int32_t c) { return c == '-' || c == 0x2212 || c == 0x2013; }

static bool is_curly_quote(int32_t c) { return c == 0x201C || c == 0x201D; }

static bool is_keyword_letter(int32_t c) { return c >= 'a' && c <= 'z'; }

// Whether a name may go on with this character. Every letter outside ASCII counts.
static bool is_word_part(int32_t c) {
  if (c > 0x7F) return !is_blank(c) && !is_minus(c) && !is_curly_quote(c);
  return is_keyword_letter(c) || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool at_line_end(TSLexer *lexer) { return lexer->eof(lexer) || lexer->lookahead == '\n'; }

static void pass_blanks(TSLexer *lexer) {
  while (is_blank(lexer->lookahead)) advance(lexer);
}

// Moves past line ends, empty lines and comments, to the next thing that counts.
static void pass_empty_lines(TSLexer *lexer) {
  while (lexer->lookahead == '#' || lexer->lookahead == '\n') {
    while (!at_line_end(lexer)) advance(lexer);
    if (lexer->eof(lexer)) return;
    advance(lexer);
    pass_blanks(lexer);
  }
}

// Whether the line that starts here goes on with the statement above it.
static bool line_continues_statement(TSLexer *lexer) {
  if (lexer->lookahead == '{' || lexer->lookahead == '+' || is_minus(lexer->lookahead)) return true;

  char word[WORD_CAPACITY] = {0};
  for (int length = 0; length < WORD_CAPACITY - 1 && is_keyword_letter(lexer->lookahead); length++) {
    word[length] = (char)lexer->lookahead;
    advance(lexer);
  }
  if (is_word_part(lexer->lookahead)) return false;
  return !strcmp(word, "then") || !strcmp(word, "else") || !strcmp(word, "when") || !strcmp(word, "and") ||
         !strcmp(word, "or");
}

static bool scan_statement_end(TSLexer *lexer) {
  lexer->mark_end(lexer);
  pass_blanks(lexer);
  if (lexer->eof(lexer) || lexer->lookahead == ';' || lexer->lookahead == '}') return true;
  if (lexer->lookahead != '\n' && lexer->lookahead != '#') return false;
  pass_empty_lines(lexer);
  return !line_continues_statement(lexer);
}

// Whether nothing follows the comma that stands here. After any other comma the statement runs on.
static bool scan_last_comma(TSLexer *lexer) {
  advance(lexer);
  lexer->mark_end(lexer);
  pass_blanks(lexer);
  pass_empty_lines(lexer);
  return lexer->lookahead == ';' || lexer->lookahead == '}';
}

// Moves past a label, if one starts here. It stops at a formula's brace, which no label has.
static void pass_label(TSLexer *lexer) {
  bool curly = is_curly_quote(lexer->lookahead);
  if (!curly && lexer->lookahead != '"') return;
  advance(lexer);
  while (!at_line_end(lexer) && lexer->lookahead != '{') {
    int32_t c = lexer->lookahead;
    advance(lexer);
    if (c == '"' || (curly && is_curly_quote(c))) return;
    if (c == '\\' && !at_line_end(lexer)) advance(lexer);
  }
}

// Whether a word that could be a keyword starts here, with `=`, `:`, `.` or an effect's operator after it.
static bool scan_name_follows(TSLexer *lexer) {
  while (is_blank(lexer->lookahead) || lexer->lookahead == '\n') lexer->advance(lexer, true);
  lexer->mark_end(lexer);
  if (!is_keyword_letter(lexer->lookahead)) return false;
  while (is_keyword_letter(lexer->lookahead)) advance(lexer);
  pass_blanks(lexer);
  pass_label(lexer);
  pass_blanks(lexer);

  int32_t first = lexer->lookahead;
  if (first == ':') return true;
  if (at_line_end(lexer)) return false;
  advance(lexer);
  if (first == '=') return lexer->lookahead != '=';
  if (first == '.') return lexer->lookahead != '.';
  if (first == '?') return lexer->lookahead == '.';
  return (first == '+' || is_minus(first) || first == '*' || first == 0x00D7) && lexer->lookahead == '=';
}

bool tree_sitter_rules_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid_symbols) {
  (void)payload;
  if (valid_symbols[LAST_COMMA] && lexer->lookahead == ',') {
    lexer->result_symbol = LAST_COMMA;
    return scan_last_comma(lexer);
  }
  if (valid_symbols[STATEMENT_END]) {
    // While recovering from an error every token is valid, and a statement's end is the place to go on from.
    lexer->result_symbol = STATEMENT_END;
    return scan_statement_end(lexer);
  }
  lexer->result_symbol = NAME_FOLLOWS;
  return valid_symbols[NAME_FOLLOWS] && scan_name_follows(lexer);
}

void *tree_sitter_rules_external_scanner_create(void) { return NULL; }

void tree_sitter_rules_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_rules_external_scanner_serialize(void *payload, char *buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_rules_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}
