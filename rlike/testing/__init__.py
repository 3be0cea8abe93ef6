"""The model contract, for a plugin's own tests. `rlike plugin check` runs the same checks.

@pytest.mark.parametrize("check", model_checks("ridge"), ids=str)
def test_model_contract(check):
    check.run()
"""

from rlike.testing.contract import Check, checks_of, model_checks
from rlike.testing.trials import Breach

__all__ = ["Breach", "Check", "checks_of", "model_checks"]
