-- Run by real_editors.rs, in its project. An error makes Neovim exit with status 1.

local function wait_for(what, is_done)
  assert(vim.wait(30000, is_done, 10), 'waited in vain for ' .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title, 1, true) end })
end

vim.cmd.edit('a.hlsl')
wait_for('the error', function() return #vim.diagnostic.get(0) == 1 end)
local error = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, error.lnum, error.col, error.end_lnum, error.end_col, {})[1] == 'tnit')

vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
act("'tint'")
wait_for('the fix', function() return text():find('tint(1)', 1, true) and #vim.diagnostic.get(0) == 0 end)
wait_for('semantic tokens', function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, error.lnum, error.col) or {})[1]
  return token and token.type == 'function'
end)

vim.lsp.buf.rename('glow')
wait_for('the rename', function() return text():find('glow(0.5) + glow(1)', 1, true) end)

-- The header is not saved yet, so this compiles only if its buffer counts.
act('Show SPIR-V')
wait_for('the listing', function() return #vim.api.nvim_list_wins() == 2 end)
wait_for('its text', function()
  return vim.iter(vim.api.nvim_list_wins()):any(function(window)
    return vim.api.nvim_win_call(window, text):find('OpEntryPoint Fragment')
  end)
end)

vim.lsp.buf.definition()
wait_for('the definition', function() return vim.fn.expand('%:t') == 'tint.hlsli' end)
vim.cmd.wall()
