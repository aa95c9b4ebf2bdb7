pragma solidity ^0.4.0;

contract Owned {
    address owner;
    function Owned() { owner = msg.sender; }
    modifier onlyOwner { if (msg.sender != owner) throw; _; }
    function() onlyOwner payable {}
}

interface Token { function total() constant returns (uint); }

contract Wallet is Owned {
    event Paid(address to, uint);
    uint constant public YEAR = 1 years + 2 finney + 3 szabo;
    byte flag;
    uint override;

    function pair() constant returns (uint, uint) { return (+1, 2); }
    function fallback() internal {}
    function receive(uint virtual, uint error) onlyOwner {
        var (a, , b) = (virtual, 0, error);
        var unchecked = a;
        owner.call.value(unchecked).gas(b)();
        Paid(owner, a);
        assembly {
            1 2 add =: a
        again:
            jumpi(again, eq(a, 0))
            mstore(0, caller)
        }
        if (a > b) revert();
    }
    function() public payable {}
}
