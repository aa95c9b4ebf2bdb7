-- Ghost text, which Neovim has from 0.12.
local M = {}

M.key = '<C-l>'
M.plug = '<Plug>(solnotice-accept)'

local group = vim.api.nvim_create_augroup('solnotice.ghost', {})

-- Neovim keeps the last suggestion until the next arrives, and would write it over whatever is in its range by then.
-- So a suggestion is accepted only in the state of the buffer for which it was asked.
local asked, answered = {}, nil

local function state()
  return { vim.api.nvim_get_current_buf(), vim.b.changedtick, vim.api.nvim_win_get_cursor(0) }
end

local function track(event)
  local request = event.data.request
  if request.method ~= 'textDocument/inlineCompletion' then
    return
  end
  local id = event.data.client_id .. ':' .. event.data.request_id
  if request.type == 'pending' then
    asked[id] = state()
    return
  end
  if request.type == 'complete' then
    answered = asked[id]
  end
  asked[id] = nil
end

function M.attach(buffer)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('LspRequest', { group = group, buffer = buffer, callback = track })
  vim.lsp.inline_completion.enable(true, { bufnr = buffer })
  vim.api.nvim_buf_call(buffer, function()
    if vim.fn.hasmapto(M.plug, 'i') == 0 and vim.fn.maparg(M.key, 'i') == '' then
      vim.keymap.set('i', M.key, M.plug, { buffer = buffer, desc = 'Accept the suggested notice' })
    end
  end)
end

--- Accepts the suggestion that is shown, and says whether there was one.
function M.accept()
  return vim.deep_equal(answered, state()) and vim.lsp.inline_completion.get()
end

return M
