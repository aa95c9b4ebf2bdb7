// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.20;

// Devices are timed on these functions, which are of the usual kinds and lengths.
contract Pool {
    IERC20 token;
    address owner;
    uint256 fee;
    uint256 totalShares;
    bool paused;
    mapping(address => uint256) shares;
    mapping(address => uint256) rewards;
    mapping(address => uint256) unlockTime;

    function deposit(uint256 amount, address receiver) external whenNotPaused {
        require(amount > 0, "zero amount");
        token.transferFrom(msg.sender, address(this), amount);
        shares[receiver] += amount;
        totalShares += amount;
        unlockTime[receiver] = block.timestamp + 7 days;
        emit Deposited(receiver, amount);
    }

    function withdraw(uint256 amount) external nonReentrant {
        require(block.timestamp >= unlockTime[msg.sender], "still locked");
        shares[msg.sender] -= amount;
        totalShares -= amount;
        token.transfer(msg.sender, amount - (amount * fee) / 10000);
        emit Withdrawn(msg.sender, amount);
    }

    function claim() external {
        uint256 reward = rewards[msg.sender];
        rewards[msg.sender] = 0;
        token.transfer(msg.sender, reward);
    }

    function distribute(address[] calldata accounts, uint256[] calldata amounts) external onlyOwner {
        require(accounts.length == amounts.length, "length mismatch");
        for (uint256 i = 0; i < accounts.length; i++) {
            rewards[accounts[i]] += amounts[i];
        }
    }

    function setFee(uint256 newFee) external onlyOwner {
        require(newFee <= 500, "fee too high");
        fee = newFee;
    }

    function pause() external onlyOwner {
        paused = true;
    }

    function sharesOf(address account) external view returns (uint256) {
        return shares[account];
    }

    function previewWithdraw(uint256 amount) external view returns (uint256) {
        return amount - (amount * fee) / 10000;
    }
}
