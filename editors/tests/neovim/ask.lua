-- `nvim -l ask.lua QUESTION FILE` opens the file and prints what Neovim makes of it.

local PATIENCE_MS = 30000

--- The highlight that wins at a place: tree-sitter's last capture, or else Vim's syntax group.
---@param row integer from 0
---@param column integer in bytes, from 0
---@return string
local function highlight_at(row, column)
  if not vim.env.PARSER_FOLDER then
    local group = vim.fn.synID(row + 1, column + 1, 1)
    local coloured = vim.fn.synIDtrans(group) ~= group
    return coloured and vim.fn.synIDattr(group, "name"):gsub("^rules", "") or ""
  end
  local captures = vim.iter(vim.treesitter.get_captures_at_pos(0, row, column))
  local last = captures:rfind(function(found) return found.capture ~= "spell" end)
  return last and last.capture or ""
end

--- A line with each highlighted run written as ‹text highlight›.
---@param row integer from 0
---@param line string
---@return string
local function describe_line(row, line)
  local parts, start = {}, 0
  for column = 1, #line do
    local highlight = highlight_at(row, start)
    if column == #line or highlight_at(row, column) ~= highlight then
      local text = line:sub(start + 1, column)
      local plain = highlight == "" or vim.trim(text) == ""
      table.insert(parts, plain and text or ("‹%s %s›"):format(text, highlight))
      start = column
    end
  end
  return table.concat(parts) .. "\n"
end

---@return string[]
local function lines() return vim.api.nvim_buf_get_lines(0, 0, -1, true) end

---@return vim.lsp.Client
local function attached_server()
  local function first() return vim.lsp.get_clients({ bufnr = 0, name = "rules" })[1] end
  assert(vim.wait(PATIENCE_MS, function() return first() ~= nil end), "the language server did not attach")
  return first()
end

---@type table<string, fun(): string>
local questions = {}

function questions.highlights()
  if vim.env.PARSER_FOLDER then
    assert(vim.treesitter.highlighter.active[vim.api.nvim_get_current_buf()], "tree-sitter did not start")
    assert(vim.treesitter.get_parser()):parse()
  else
    vim.treesitter.stop()
  end
  return vim.iter(ipairs(lines())):map(function(number, line) return describe_line(number - 1, line) end):join("")
end

function questions.reindented()
  vim.cmd("silent %left | silent normal! gg=G")
  return table.concat(lines(), "\n") .. "\n"
end

function questions.folds()
  assert(vim.treesitter.get_parser()):parse()
  vim.wo.foldmethod = "expr"
  return vim.json.encode(vim.iter(ipairs(lines())):map(function(number) return vim.fn.foldlevel(number) end):totable())
end

function questions.diagnostics()
  attached_server()
  assert(vim.wait(PATIENCE_MS, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostic came")
  local function place(found) return { code = found.code, line = found.lnum + 1, column = found.col + 1 } end
  return vim.json.encode(vim.tbl_map(place, vim.diagnostic.get(0)))
end

--- The text of the window that opens on a hover over the file's last word.
function questions.hover()
  attached_server()
  vim.cmd("normal! G$b")
  vim.lsp.buf.hover()
  assert(vim.wait(PATIENCE_MS, function() return vim.b.lsp_floating_preview ~= nil end), "no hover opened")
  return table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$"), "\n")
end

--- The text of the window that signature help opens at the end of the file.
function questions.signature()
  attached_server()
  vim.o.virtualedit = "onemore"
  vim.cmd("normal! G$l")
  vim.lsp.buf.signature_help()
  assert(vim.wait(PATIENCE_MS, function() return vim.b.lsp_floating_preview ~= nil end), "no help opened")
  return table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$"), "\n")
end

--- The file after the one quick fix at its last word.
function questions.fixed()
  attached_server()
  vim.cmd("normal! G$b")
  vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" }, diagnostics = {} } })
  assert(vim.wait(PATIENCE_MS, function() return vim.bo.modified end), "nothing was changed")
  return table.concat(lines(), "\n")
end

if vim.env.PARSER_FOLDER then
  vim.opt.runtimepath:prepend(vim.env.PARSER_FOLDER)
end
if vim.env.SERVER then
  vim.lsp.config("rules", { cmd = { vim.env.SERVER, "lsp" } })
else
  vim.lsp.enable("rules", false)
end

vim.cmd.edit(vim.fn.fnameescape(arg[2]))
assert(vim.bo.filetype == "rules", "the file's type is " .. vim.bo.filetype)
io.write(questions[arg[1]]())
