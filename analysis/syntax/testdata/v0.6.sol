pragma solidity ^0.6.0;
pragma experimental ABIEncoderV2;

abstract contract Base {
    constructor() internal {}
    function run(uint[] calldata) external virtual returns (uint transient);
}

contract Runner is Base {
    uint public immutable start = now;
    constructor() Base() public payable {}
    function run(uint[] calldata error) external override returns (uint) { return error[0]; }
    fallback() external {}
}
