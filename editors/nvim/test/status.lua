-- Puts in the status line what session.lua waits for, and redraws at the worst moments.

function Status()
  local ids = vim.tbl_map(function(client)
    return client.id
  end, vim.lsp.get_clients({ bufnr = 0 }))
  local unsaved = #vim.fn.getbufinfo({ bufmodified = 1 })
  local format = 'findings=%d clients=%s column=%d unsaved=%d'
  return format:format(#vim.diagnostic.get(0), table.concat(ids, ','), vim.fn.col('.'), unsaved)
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
    if request.method == 'textDocument/inlayHint' and request.type == 'pending' then
      vim.cmd('redraw!')
    end
  end,
})
