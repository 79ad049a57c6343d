from .analysis.vpc import vpc as vpc
from .models.design import Design as Design
from .models.error import LogScaleError as LogScaleError
from .models.error import ResidualError as ResidualError
from .models.pk import iv_bolus as iv_bolus
from .models.pk import oral as oral
from .models.population import Model as Model
from .tables.simulate import simulate as simulate
