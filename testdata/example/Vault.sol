// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.20;

interface IToken {
    /// @notice Sends `amount` tokens to `to`.
    function transfer(address to, uint256 amount) external returns (bool);

    /// @notice Moves `amount` tokens from `from` to `to`.
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Vault {
    IToken public immutable token;
    address public owner;
    uint256 public depositLimit;
    mapping(address account => uint256) private deposits;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    constructor(IToken token_) {
        token = token_;
        owner = msg.sender;
    }

    function deposit(uint256 amount) external {
        require(deposits[msg.sender] + amount <= depositLimit, "over the limit");
        deposits[msg.sender] += amount;
        require(token.transferFrom(msg.sender, address(this), amount));
    }

    function withdraw(uint256 amount, address to) external {
        deposits[msg.sender] -= amount;
        require(token.transfer(to, amount));
    }

    /// @dev Existing deposits above the new limit stay as they are.
    function setDepositLimit(uint256 newLimit) external onlyOwner {
        depositLimit = newLimit;
    }

    function depositOf(address account) external view returns (uint256) {
        return deposits[account];
    }
}
