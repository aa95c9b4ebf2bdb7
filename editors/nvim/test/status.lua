-- Puts in the status line what session.lua waits for, and redraws at the worst moments.

-- Any redraw may wipe a message before it is read, so the status line repeats the last one.
local notify, said = vim.notify, ''
function vim.notify(message, ...)
  said = message
  notify(message, ...)
end

function Status()
  local ids = vim.tbl_map(function(client)
    return client.id
  end, vim.lsp.get_clients({ bufnr = 0 }))
  local unsaved = #vim.fn.getbufinfo({ bufmodified = 1 })
  local format = 'findings=%d clients=%s column=%d unsaved=%d saves=%d said=%.80s'
  return format:format(#vim.diagnostic.get(0), table.concat(ids, ','), vim.fn.col('.'), unsaved, vim.g.saves or 0, said)
end

vim.o.statusline = '%{v:lua.Status()}'
vim.o.cmdheight = 4 -- room for messages, which would otherwise wait for a key
vim.fn.timer_start(100, function()
  vim.cmd('redrawstatus!')
end, { ['repeat'] = -1 })

-- A redraw between a request for hints and its answer must not leave the old hints on the screen.
vim.api.nvim_create_autocmd('LspRequest', {
  callback = function(event)
    local request = event.data.request
    local in_menu = vim.fn.mode() == 'c'
    if request.method == 'textDocument/inlayHint' and request.type == 'pending' and not in_menu then
      vim.cmd('redraw!')
    end
  end,
})
